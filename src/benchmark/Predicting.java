import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Times {@code predict} beside ONNX Runtime in Python. */
record Predicting(Stopwatch stopwatch) {
  private static final String HOLDOUT = "./holdout predict";

  /** Each model is a folder that Optimum exported. The texts are the first column of a CSV file. */
  void time(List<String> models, Path texts) throws Exception {
    System.out.println(
        """

        | Model | Program | Runs | Time (s) | Range (s) | CPU (s) | Peak memory (MB) | Time ratio |
        |---|---|--:|--:|--:|--:|--:|--:|\
        """);
    for (String model : models) {
      var programs = new LinkedHashMap<String, Callable<Run>>();
      programs.put(HOLDOUT, () -> stopwatch.run("./holdout", "predict", model, texts));
      for (String script : List.of("usual_model.py", "tuned_model.py")) {
        programs.put(
            script, () -> stopwatch.run(Stopwatch.PYTHON, "src/benchmark/" + script, model, texts));
      }
      Map<String, List<Run>> results = stopwatch.interleave(programs);
      results.forEach((program, runs) -> print(model, program, runs, results.get(HOLDOUT)));
    }
    System.out.println("\nMedians. All programs give the same label to every text.");
  }

  private static void print(String model, String program, List<Run> runs, List<Run> ours) {
    if (runs.stream().anyMatch(run -> !run.output().equals(ours.getFirst().output()))) {
      throw new IllegalStateException(program + " gave other predictions for " + model);
    }
    System.out.printf(
        "| %s | `%s` | %s | %.1f | %,.0f | %.2fx |%n",
        Path.of(model).getFileName(),
        program,
        Stopwatch.times(runs, "%.1f", 1),
        Stopwatch.median(runs, Run::cpuSeconds),
        Stopwatch.median(runs, Run::megabytes),
        Stopwatch.median(runs, Run::seconds) / Stopwatch.median(ours, Run::seconds));
  }
}
