package dev.logsieve.catalogs;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;

/** Serves a Hive metastore and a REST catalog on loopback, each with a database named web. */
public final class Catalogs {
  private Catalogs() {}

  /** Takes a folder to work in, and the two ports. It runs until it is killed. */
  public static void main(String[] arguments) throws Exception {
    startRest(arguments[0], Integer.parseInt(arguments[2]));
    serveHive(arguments[0], Integer.parseInt(arguments[1]));
  }

  private static void startRest(String folder, int port) throws Exception {
    JdbcCatalog behind = new JdbcCatalog();
    behind.setConf(new Configuration());
    behind.initialize(
        "behind",
        Map.of(
            "uri",
            "jdbc:sqlite:" + folder + "/rest.db",
            "warehouse",
            folder + "/rest",
            "jdbc.schema-version",
            "V1",
            "jdbc.strict-mode",
            "true"));
    behind.createNamespace(Namespace.of("web"));
    ServletContextHandler handler = new ServletContextHandler();
    handler.addServlet(
        new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(behind))), "/*");
    Server server = new Server(loopback(port));
    server.setHandler(handler);
    server.start();
  }

  /** Hive's own main class would listen on every address. */
  private static void serveHive(String folder, int port) throws Exception {
    Map.of(
            "javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true",
            "datanucleus.schema.autoCreateAll", "true",
            "hive.metastore.schema.verification", "false",
            "hive.metastore.warehouse.dir", "file:" + folder + "/hive")
        .forEach(System::setProperty);
    HiveConf settings = new HiveConf();
    TxnDbUtil.prepDb(settings);
    IHMSHandler metastore =
        RetryingHMSHandler.getProxy(
            settings, new HiveMetaStore.HMSHandler("metastore", settings, false), false);
    metastore.create_database(new Database("web", "", "file:" + folder + "/hive/web.db", Map.of()));
    new TThreadPoolServer(
            new TThreadPoolServer.Args(new TServerSocket(loopback(port)))
                .processor(new TSetIpAddressProcessor<>(metastore)))
        .serve();
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
