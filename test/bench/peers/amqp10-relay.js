// A queue-to-queue relay as one would write it by hand: a message is accepted once its copy has been.
import rhea from 'rhea';

const [port, username, password, from, to] = process.argv.slice(2);
const connection = rhea.connect({ host: '127.0.0.1', port, username, password, tcp_no_delay: true });
const sender = connection.open_sender(`/queues/${to}`);
const receiver = connection.open_receiver({ source: `/queues/${from}`, autoaccept: false, credit_window: 0 });
const originals = new Map();

receiver.on('message', ({ message: { body, content_type, message_id }, delivery }) =>
  originals.set(sender.send({ durable: true, body, content_type, message_id }), delivery),
);
sender.on('accepted', ({ delivery }) => {
  originals.get(delivery).accept();
  originals.delete(delivery);
  receiver.add_credit(1);
});
sender.once('sendable', () => {
  receiver.add_credit(200);
  console.log('ready');
});
