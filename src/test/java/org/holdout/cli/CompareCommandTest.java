package org.holdout.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.holdout.Shared;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class CompareCommandTest {
  @Test
  void theIntervalOfTwoRealRunsIsThatOfSciPy() {
    var out = new StringWriter();
    Path runs = Shared.data("predictions/dravidian-2021-tamil");

    int status =
        new CommandLine(new CompareCommand())
            .registerConverter(TrackName.class, TrackName::parse)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(new PrintWriter(out, true))
            .execute(
                Shared.data(
                        "datasets/dravidian-2021-tamil/tamil_sentiment_full_test_withlabels.tsv")
                    .toString(),
                runs + "/zybank-test.tsv",
                runs + "/cen-model3-dnn-test.csv",
                "--metric=weighted_f1",
                "--json");

    assertThat(status).isZero();
    JsonObject answer = JsonParser.parseString(out.toString()).getAsJsonObject();
    assertThat(answer.getAsJsonArray("interval").get(0).getAsDouble())
        .isCloseTo(0.099, within(0.001));
    assertThat(answer.getAsJsonArray("interval").get(1).getAsDouble())
        .isCloseTo(0.129, within(0.001));
    assertThat(answer.get("p_value").getAsDouble()).isEqualTo(1 / 10_001.0);
  }
}
