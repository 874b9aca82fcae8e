package io.searchsync.schema.definition;

import java.util.Set;

/**
 * Says what a name in SQL means that a join and a column could both have. That is decided when an
 * index is first built, so that no column which comes or goes later changes it.
 *
 * @param paths of the joins that such a name means
 * @param complete whether any other name means a column. If not, it means the join where there is
 *     no such column.
 */
public record NamedJoins(Set<String> paths, boolean complete) {
  public static final NamedJoins UNDECIDED = new NamedJoins(Set.of(), false);

  public boolean meansJoin(String path, boolean hasColumn) {
    return paths.contains(path) || (!complete && !hasColumn);
  }
}
