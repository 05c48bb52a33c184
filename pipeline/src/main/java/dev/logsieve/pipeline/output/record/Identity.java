package dev.logsieve.pipeline.output.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.reader.error.Secrets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.apache.commons.lang3.StringUtils;

/**
 * The settings that shape a result, by key. A run may replace an output that has the same identity.
 * A value with a secret in it is stored masked, beside a slow, salted hash of the whole.
 *
 * @param privateKeys those whose values are masked whole
 */
public record Identity(Map<String, String> values, Set<String> privateKeys) {
  public static final Identity NONE = new Identity(Map.of(), Set.of());

  private static final String VALUES = "identity";
  private static final String HASHES = "identity_hashes";
  private static final int HASH_ROUNDS = 100_000;

  void storeIn(ObjectNode record) {
    ObjectNode shown = record.putObject(VALUES);
    ObjectNode hashes = record.putObject(HASHES);
    values.forEach(
        (key, value) -> {
          String masked = privateKeys.contains(key) ? Secrets.MASK : Secrets.mask(value);
          shown.put(key, masked);
          if (!masked.equals(value)) {
            hashes.put(key, hash(value, UUID.randomUUID().toString()));
          }
        });
  }

  /** The keys on which a stored run differs. */
  Set<String> differences(JsonNode record) {
    Set<String> keys = new TreeSet<>(values.keySet());
    record.path(VALUES).fieldNames().forEachRemaining(keys::add);
    keys.removeIf(key -> isStored(record, key, values.getOrDefault(key, "")));
    return keys;
  }

  private static boolean isStored(JsonNode record, String key, String value) {
    String hash = record.path(HASHES).path(key).asText();
    if (!hash.isEmpty()) {
      return hash.equals(hash(value, StringUtils.substringBefore(hash, ":")));
    }
    // A record with no hashes is from 0.1.0, which stored a path without its user and password.
    boolean withoutLogin = !record.has(HASHES) && key.endsWith(".path");
    String expected = withoutLogin ? value.replaceAll("://[^/@:]*:[^/@]*@", "://") : value;
    return record.path(VALUES).path(key).asText().equals(expected);
  }

  private static String hash(String value, String salt) {
    try {
      byte[] hash =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(
                  new PBEKeySpec(value.toCharArray(), salt.getBytes(UTF_8), HASH_ROUNDS, 128))
              .getEncoded();
      return salt + ":" + HexFormat.of().formatHex(hash);
    } catch (GeneralSecurityException inEveryJdk) {
      throw new IllegalStateException(inEveryJdk);
    }
  }
}
