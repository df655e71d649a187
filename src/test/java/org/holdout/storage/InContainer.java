package org.holdout.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.holdout.protocol.DataFolder;
import org.holdout.server.Database;
import org.holdout.server.Payara;
import org.holdout.server.Postgres;
import org.holdout.server.Server;
import org.jboss.shrinkwrap.api.Filters;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.importer.ExplodedImporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/**
 * The whole application on a new database, for Arquillian. arquillian.xml names the files written
 * here.
 */
final class InContainer {
  private InContainer() {}

  static WebArchive application() throws Exception {
    var data = new DataFolder(Files.createTempDirectory("holdout-in-container"));
    Files.createDirectories(data.files());
    Files.createDirectories(data.scratch());
    Postgres postgres = Postgres.in(data, data.root().resolve("programs"));
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> Uncheck.run(() -> remove(postgres, data))));
    Database database = postgres.start();
    database.migrate();

    var properties = new Properties();
    properties.putAll(
        Server.properties(new Server.Settings(data, "127.0.0.1", 0, false, false), database));
    try (var out = Files.newOutputStream(Path.of("target/in-container.properties"))) {
      properties.store(out, null);
    }
    Files.write(Path.of("target/in-container-preboot.txt"), Payara.settings("127.0.0.1"));
    return ShrinkWrap.create(ExplodedImporter.class, "ROOT.war")
        .importDirectory(
            "target/holdout",
            Filters.exclude("/(org|WEB-INF/server|WEB-INF/worker|WEB-INF/web.xml)(/.*)?"))
        .as(WebArchive.class)
        // Without the pages' router, which would answer Arquillian's own servlet with a 404.
        .setWebXML(
            new StringAsset(
                "<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0'/>"));
  }

  private static void remove(Postgres postgres, DataFolder data) throws IOException {
    postgres.close();
    FileUtils.deleteDirectory(data.root().toFile());
  }
}
