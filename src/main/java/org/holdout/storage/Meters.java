package org.holdout.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import io.prometheus.metrics.core.datapoints.Timer;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;

/** What this node has counted since it started. No figure names a task, a team or a score. */
@ApplicationScoped
public class Meters {
  private final PrometheusRegistry registry = new PrometheusRegistry();

  private final Histogram scoring =
      Histogram.builder()
          .name("holdout_scoring_seconds")
          .help("Reading and scoring a prediction file, with any wait for its turn")
          .classicOnly()
          .withoutExemplars()
          .register(registry);
  private final Counter failedRuns =
      counter("holdout_runs_failed_total", "Attempts to run a model that failed", "blame");
  private final Counter failedRequests =
      counter(
          "holdout_requests_failed_total", "Requests that the server could not answer", "status");

  Meters() {
    var threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    CounterWithCallback.builder()
        .name("holdout_allocated_bytes_total")
        .help("Heap that was allocated")
        .callback(report -> report.call((double) threads.getTotalThreadAllocatedBytes()))
        .register(registry);
    GaugeWithCallback.builder()
        .name("holdout_heap_used_bytes")
        .help("Heap in use")
        .callback(report ->
            report.call(
                (double) ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()))
        .register(registry);
    // So that a first failure shows as a rise.
    Stream.of("model", "worker").forEach(failedRuns::initLabelValues);
    Stream.of("500", "503", "507").forEach(failedRequests::initLabelValues);
  }

  private Counter counter(String name, String help, String label) {
    return Counter.builder()
        .name(name)
        .help(help)
        .labelNames(label)
        .withoutExemplars()
        .register(registry);
  }

  public Timer scoring() {
    return scoring.startTimer();
  }

  public void runFailed(boolean modelsFault) {
    failedRuns.labelValues(modelsFault ? "model" : "worker").inc();
  }

  void failed(int status) {
    failedRequests.labelValues(Integer.toString(status)).inc();
  }

  /** In Prometheus' text format, with these further gauges. */
  public String text(List<Gauge> gauges) throws IOException {
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    registry.scrape().forEach(all::metricSnapshot);
    for (Gauge gauge : gauges) {
      all.metricSnapshot(
          GaugeSnapshot.builder()
              .name(gauge.name)
              .help(gauge.help)
              .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder().value(gauge.value).build())
              .build());
    }
    var text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, all.build());
    return text.toString(UTF_8);
  }

  /** A figure that was read just now. */
  public record Gauge(String name, String help, double value) {}
}
