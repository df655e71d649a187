package org.holdout.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.holdout.protocol.ApiClient;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Refusal;

/** Finds the server that a command talks to, and spells its routes. */
final class Remote {
  private Remote() {}

  static ApiClient connect() throws IOException {
    return connect(DataFolder::adminToken);
  }

  /** The data folder's token goes only to the data folder's own server. */
  static ApiClient connect(Function<DataFolder, Path> localToken) throws IOException {
    String server = System.getenv().getOrDefault("HOLDOUT_SERVER", "").strip();
    // Set but empty, as after a failed command substitution, must not mean the administrator's.
    String token = System.getenv("HOLDOUT_TOKEN");
    if (server.isEmpty()) {
      DataFolder data = DataFolder.standard();
      if (!Files.exists(data.address())) {
        throw Refusal.unavailable(
            "No server has run with the data folder %s. Start one with 'holdout serve', or set HOLDOUT_SERVER and HOLDOUT_TOKEN."
                .formatted(data.root()));
      }
      server = Files.readString(data.address()).strip();
      token = token != null ? token : Files.readString(localToken.apply(data));
    }
    if (!isAddress(server)) {
      throw Refusal.invalid(
          "HOLDOUT_SERVER must be an address such as http://127.0.0.1:8080, not '%s'."
              .formatted(server));
    }
    if (token != null && !token.strip().matches("\\p{Graph}*")) {
      throw Refusal.invalid("HOLDOUT_TOKEN must hold the token alone, on one line.");
    }
    return new ApiClient(server, token == null || token.isBlank() ? null : token.strip());
  }

  private static boolean isAddress(String server) {
    try {
      return server.matches("https?://[^?#]+") && new URI(server).getHost() != null;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  static String route(String... segments) {
    return Arrays.stream(segments).map(Remote::encode).collect(Collectors.joining("/", "/", ""));
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
