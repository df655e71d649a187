package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Objects;
import org.holdout.catalog.Catalog;
import org.holdout.catalog.CatalogDownloads;
import org.holdout.protocol.Benchmark;
import org.holdout.protocol.ImportReport;
import org.jspecify.annotations.Nullable;

/** One benchmark with its published results. Here an administrator adds it. */
@Named
@RequestScoped
@At(path = "/catalog/{name}", view = "benchmark")
public class BenchmarkPage implements Page {
  @Inject Visit visit;
  @Inject Catalog catalog;
  @Inject CatalogDownloads downloads;
  private @Nullable Benchmark benchmark;
  private CatalogDownloads.@Nullable State download;
  private @Nullable ImportReport report;

  @Override
  public void load() {
    String name = visit.segment("name");
    if (visit.getCaller().administrator()) {
      download = downloads.state(visit.getCaller(), name).orElse(null);
      report = download == null ? null : download.report();
    }
    benchmark = catalog.get(name);
  }

  public Benchmark getBenchmark() {
    return Objects.requireNonNull(benchmark);
  }

  public CatalogDownloads.@Nullable State getDownload() {
    return download;
  }

  public boolean isDownloading() {
    return download != null && download.running();
  }

  public @Nullable ImportReport getReport() {
    return report;
  }

  public void fetch() throws IOException {
    visit.attempt(() -> {
      downloads.start(visit.getCaller(), getBenchmark().name());
      visit.redirect("/catalog/" + getBenchmark().name());
    });
  }

  public void upload() throws IOException {
    visit.attempt(
        () -> report = catalog.add(visit.getCaller(), getBenchmark().name(), visit.form().files()));
    benchmark = catalog.get(getBenchmark().name());
  }
}
