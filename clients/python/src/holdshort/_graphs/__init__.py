"""What the adapters for LangChain and for LangGraph share. It does not import `langchain`."""
