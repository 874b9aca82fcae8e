table: goods
where: status = 'listed'
settings: {number_of_replicas: 0}
fields:
  id:
  title: {mapping: {type: text}}
  category:
  price:
  on_sale: {sql: price < list_price, mapping: {type: boolean}}
  sales: {counter: true}
  updated_at:
  brand:
    one: brands
    fields: [name, country]
  skus:
    many: skus
    where: stock > 0
    mapping: {type: nested}
    fields: [id, colour, stock]
  tags:
    many: tags
    through: {table: goods_tags, join: {id: goods_id}}
    join: {tag_id: id}
    value: name
  total_stock:
    many: skus
    aggregate: SUM(stock)
checks:
  - {query: {match: {title: headphones}}, min-hits: 1}
