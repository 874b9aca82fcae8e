# Replace this with your own definitions, and list them in kustomization.yaml.
table: goods
fields: [id, title, price]
