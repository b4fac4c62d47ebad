### How the dashboard words the messages that tell a model which tool to call.
### An entry replaces the message, its hint, or both.
