table: reviews
fields: [stars]
