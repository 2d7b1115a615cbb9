// Preloaded into supergateway, which has no flag to keep it off the network.
const { Server } = require('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, port, '127.0.0.1', ...rest.filter((value) => typeof value === 'function'));
};
