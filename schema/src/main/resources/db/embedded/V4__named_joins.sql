-- A JSON array of the joins that the definition's SQL names as it would a column. Any other name means a column.
ALTER TABLE generation ADD named_joins TEXT NULL;
