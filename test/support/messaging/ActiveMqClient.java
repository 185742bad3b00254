import com.fasterxml.jackson.databind.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.jms.*;
import org.apache.activemq.ActiveMQConnectionFactory;

/**
 * ActiveMQ's own client, over OpenWire. Arguments: URL, user, password. Each line of input is JSON: a `queue` and
 * the `letters` to send, or with no letters the queue to drain. Each is answered by a line with the letters found.
 */
public class ActiveMqClient {
  static final ObjectMapper json = new ObjectMapper();

  public static void main(String[] args) throws Exception {
    // An open connection's threads would keep a failed client alive, and silent.
    Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      System.exit(1);
    });
    var factory = new ActiveMQConnectionFactory(args[1], args[2], args[0]);
    factory.setWatchTopicAdvisories(false);
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    for (String line; (line = input.readLine()) != null; ) {
      var order = json.readTree(line);
      var connection = factory.createConnection();
      connection.start();
      var session = connection.createSession(true, Session.SESSION_TRANSACTED);
      var destination = session.createQueue(order.get("queue").asText());
      var found = new ArrayList<Object>();
      if (order.has("letters")) {
        var producer = session.createProducer(destination);
        for (var letter : order.get("letters")) producer.send(messageOf(letter, session));
      } else {
        var consumer = session.createConsumer(destination);
        for (Message message; (message = consumer.receive(100)) != null; ) found.add(letterOf(message));
      }
      session.commit();
      connection.close();
      output.println(json.writeValueAsString(found));
    }
  }

  static Message messageOf(JsonNode letter, Session session) throws Exception {
    var body = letter.get("body").binaryValue();
    Message message = letter.path("isText").asBoolean()
        ? session.createTextMessage(new String(body, StandardCharsets.UTF_8))
        : session.createBytesMessage();
    if (message instanceof BytesMessage bytes) bytes.writeBytes(body);
    for (var fields = letter.path("headers").fields(); fields.hasNext(); ) {
      var field = fields.next();
      message.setObjectProperty(field.getKey(), json.treeToValue(field.getValue(), Object.class));
    }
    if (letter.has("contentType")) message.setStringProperty("content-type", letter.get("contentType").asText());
    if (letter.has("correlationId")) message.setJMSCorrelationID(letter.get("correlationId").asText());
    if (letter.has("replyTo")) message.setJMSReplyTo(session.createQueue(letter.get("replyTo").asText()));
    return message;
  }

  static Map<String, Object> letterOf(Message message) throws Exception {
    var letter = new HashMap<String, Object>();
    if (message instanceof BytesMessage bytes) {
      var body = new byte[(int) bytes.getBodyLength()];
      bytes.readBytes(body);
      letter.put("body", body);
    } else {
      letter.put("body", Objects.toString(((TextMessage) message).getText(), "").getBytes(StandardCharsets.UTF_8));
    }
    var headers = new HashMap<Object, Object>();
    for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
      var name = (String) names.nextElement();
      headers.put(name, message.getStringProperty(name));
    }
    letter.put("headers", headers);
    letter.put("contentType", message.getStringProperty("content-type"));
    letter.put("correlationId", message.getJMSCorrelationID());
    letter.put("isText", message instanceof TextMessage);
    letter.put("isPersistent", message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT);
    return letter;
  }
}
