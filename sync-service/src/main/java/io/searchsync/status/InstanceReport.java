package io.searchsync.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.searchsync.base.Holdups;
import io.searchsync.config.Settings;
import io.searchsync.write.WriteGate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one instance tells the others, so that any of them can answer for all.
 *
 * @param lagMillis the age of each generation's oldest change that this instance has not written
 *     yet
 * @param ignoredFiles by index, why this instance's file is not in effect. Null from an instance of
 *     the first release.
 * @param writing null likewise
 */
record InstanceReport(
    Set<Settings.Role> roles,
    @JsonProperty("troubles") List<Holdups.Holdup> holdups,
    Map<Long, Long> lagMillis,
    @Nullable Map<String, String> ignoredFiles,
    WriteGate.@Nullable Writing writing) {}
