package org.holdout.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.holdout.protocol.Profile;
import org.holdout.scoring.LabelSet;
import org.junit.jupiter.api.Test;

class ProfilerTest {
  @Test
  void describesEachClassAndTheScripts() {
    Profile profile =
        Profiler.of(
            "train",
            List.of(
                "film सुंदर @someone",
                "film सुंदर है @ someone",
                "film bekar",
                "Film BEKAR",
                "film"),
            new short[] {1, 1, 0, 0, 0},
            LabelSet.of("bad", "good", "unused"),
            null);

    assertThat(profile.classes()).extracting(Profile.OfClass::items).containsExactly(3, 2, 0);
    assertThat(profile.classes())
        .extracting(Profile.OfClass::meanWords)
        .containsExactly(5 / 3.0, 4.0, 0.0);
    assertThat(profile.classes().get(1).words()).containsExactly(new Profile.Word("सुंदर", 1));
    assertThat(profile.classes().get(0).words()).contains(new Profile.Word("bekar", 1));
    assertThat(profile.classes().get(1).examples())
        .containsExactlyInAnyOrder("film सुंदर @someone", "film सुंदर है @ someone");
    assertThat(profile.scripts())
        .containsExactly(Map.entry("Latin", 44 / 56.0), Map.entry("Devanagari", 12 / 56.0));
    assertThat(profile.mixing()).isNull();
  }

  @Test
  void codeMixingCountsOnlyTokensOfALanguage() {
    Profile.Mixing mixing = CodeMixing.of(List.of("Hin O Hin Eng Hin", "Eng Eng", "O"));

    // 25 for the first text, and 0 for the others.
    assertThat(mixing.codeMixingIndex()).isCloseTo(25 / 3.0, within(1e-12));
    assertThat(mixing.mIndex()).isEqualTo(1);
    assertThat(mixing.iIndex()).isEqualTo(2 / 4.0);
    assertThat(CodeMixing.of(List.of("Hin Hin Hin Eng")).mIndex())
        .isCloseTo(0.375 / 0.625, within(1e-12));
    assertThat(CodeMixing.of(List.of("Eng Eng")))
        .isEqualTo(new Profile.Mixing(0, 0, 0, Map.of("eng", 1.0)));
  }
}
