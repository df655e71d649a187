package org.holdout.submissions;

import java.util.LinkedHashMap;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.holdout.formats.ReadingHints;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** Reading hints as they come from the fields of a form, where blank means not given. */
public final class TypedHints {
  private TypedHints() {}

  /** Each of {@code mappings} is {@code VALUE=LABEL}. */
  public static ReadingHints of(
      @Nullable String labelColumn, @Nullable String idColumn, List<String> mappings) {
    var labelMap = new LinkedHashMap<String, String>();
    for (String mapping : mappings.stream().filter(line -> !line.isBlank()).toList()) {
      String[] sides = mapping.split("=", 2);
      if (sides.length != 2 || labelMap.put(sides[0].strip(), sides[1].strip()) != null) {
        throw Refusal.invalid(
            "Map each of your names once, as in 0=Negative. '%s' does not do that."
                .formatted(StringUtils.abbreviate(mapping, 60)));
      }
    }
    return new ReadingHints(
        StringUtils.stripToNull(labelColumn), StringUtils.stripToNull(idColumn), labelMap);
  }
}
