package dev.logsieve.hadoop;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/** A realm on loopback, with the daemons' principal and one user, etl. */
final class Kerberos {
  static final String USER = "etl";
  private static final String SERVICE = "hadoop/localhost";
  private static final String WEB = "HTTP/localhost";

  private Kerberos() {}

  /**
   * Starts the KDC, and leaves krb5.conf, etl.keytab and etl.ticket in a folder.
   *
   * @return the settings that daemons and clients need
   */
  static Map<String, String> start(Path folder) throws Exception {
    Properties options = MiniKdc.createConf();
    options.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    MiniKdc kdc = new MiniKdc(options, Files.createDirectories(folder.resolve("kdc")).toFile());
    kdc.start();
    Files.copy(kdc.getKrb5conf().toPath(), folder.resolve("krb5.conf"));
    File daemons = folder.resolve("hadoop.keytab").toFile();
    File user = folder.resolve(USER + ".keytab").toFile();
    kdc.createPrincipal(daemons, SERVICE, WEB);
    kdc.createPrincipal(user, USER);

    String realm = "@" + kdc.getRealm();
    KrbClient kinit = new KrbClient(folder.toFile());
    kinit.init();
    kinit.storeTicket(
        kinit.requestTgt(USER + realm, user), folder.resolve(USER + ".ticket").toFile());

    Map<String, String> settings = new HashMap<>();
    settings.put("hadoop.security.authentication", "kerberos");
    settings.put("dfs.block.access.token.enable", "true");
    // Or a DataNode would need SASL and HTTPS, or root's ports.
    settings.put("ignore.secure.ports.for.testing", "true");
    settings.put("dfs.web.authentication.kerberos.principal", WEB + realm);
    for (String daemon : List.of("dfs.namenode", "dfs.datanode")) {
      settings.put(daemon + ".kerberos.principal", SERVICE + realm);
      settings.put(daemon + ".keytab.file", daemons.toString());
    }
    for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
      settings.put(daemon + ".principal", SERVICE + realm);
      settings.put(daemon + ".keytab", daemons.toString());
    }
    return settings;
  }
}
