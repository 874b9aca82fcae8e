table: goods
routing: seller
settings: {number_of_shards: 2}
fields:
  title:
  size: {mapping: {type: integer}}
  sales: {counter: true}
  brand: {one: brands, fields: [name]}
