import java.io.FileInputStream;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import org.apache.activemq.broker.*;
import org.apache.activemq.command.Message;
import org.apache.activemq.security.*;

/** A private broker. Arguments: data folder, OpenWire port, STOMP port, STOMP port with TLS, user, password. */
public class ActiveMqBroker {
  public static void main(String[] args) throws Exception {
    var keys = KeyStore.getInstance("PKCS12");
    keys.load(new FileInputStream(args[0] + "/keys.p12"), "keys".toCharArray());
    var managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(keys, "keys".toCharArray());

    var broker = new BrokerService();
    broker.setUseJmx(false);
    broker.setDataDirectory(args[0]);
    broker.setSslContext(new SslContext(managers.getKeyManagers(), null, null));
    var users = new SimpleAuthenticationPlugin(List.of(new AuthenticationUser(args[4], args[5], "users")));
    broker.setPlugins(new BrokerPlugin[] {users, ActiveMqBroker::forbidding});
    broker.addConnector("tcp://127.0.0.1:" + args[1]);
    broker.addConnector("stomp://127.0.0.1:" + args[2]);
    broker.addConnector("stomp+ssl://127.0.0.1:" + args[3]);
    broker.start();
    System.out.println("The broker is ready");
    broker.waitUntilStopped();
  }

  /** Refuses sends to the queue "forbidden", as the authorization plugin would. */
  static Broker forbidding(Broker next) {
    return new BrokerFilter(next) {
      @Override
      public void send(ProducerBrokerExchange exchange, Message message) throws Exception {
        if (message.getDestination().getPhysicalName().equals("forbidden")) {
          throw new SecurityException("User is not authorized to write to: queue://forbidden");
        }
        super.send(exchange, message);
      }
    };
  }
}
