package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import java.util.BitSet;
import java.util.List;

/**
 * One use of one table: the root, a node, a link table, or the rows above those of a tree's node.
 *
 * @param number its index in the model's watches; 0 is the root
 * @param link the columns whose values lead to documents
 * @param direct whether the link's values make the affected document's id
 * @param used positions of the columns that can affect a document through this use
 * @param counters those of them that only counter fields use
 * @param conditions a row that fails one of them affects no document through this use
 * @param path the field that it serves, such as {@code skus.colour}; empty for the root
 * @param place where the definition names the table
 * @param parent the number of the watch that it is joined to; -1 for the root
 * @param parentColumns the parent's columns that pair up with the link
 * @param listed whether the parent's column lists several values of the link
 */
public record Watch(
    int number,
    Table table,
    List<Column> link,
    boolean direct,
    BitSet used,
    BitSet counters,
    List<ColumnCondition> conditions,
    String path,
    String place,
    int parent,
    List<Column> parentColumns,
    boolean listed) {}
