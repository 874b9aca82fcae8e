table: visits
fields:
  seconds: {mapping: {type: date}}
