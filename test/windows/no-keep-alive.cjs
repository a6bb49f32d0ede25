// Wine 8 lacks the TCP keep-alive option that Pi's HTTP client sets, and the connection to the model fails with it.
require("node:net").Socket.prototype.setKeepAlive = function () {
  return this;
};
