package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import java.util.List;

/**
 * A column or an expression, ready for a query.
 *
 * @param type the column, or one that describes the expression's result
 * @param operands the columns that it is made of
 */
record BoundValue(String sql, Column type, List<Column> operands) {}
