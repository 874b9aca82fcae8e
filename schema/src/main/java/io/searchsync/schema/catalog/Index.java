package io.searchsync.schema.catalog;

import java.util.List;

/** An index, with its columns up to the first part that is an expression. */
public record Index(String name, List<Column> columns, boolean unique) {}
