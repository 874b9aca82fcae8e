table: places
fields:
  zip: {mapping: {type: keyword}}
  name: {mapping: {type: keyword}}
