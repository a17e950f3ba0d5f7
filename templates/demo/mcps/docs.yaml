description: An example; put a real server's address here
type: http
url: https://mcp.example.com/docs
