"""An MCP server through which an agent plays a session, while a person watches it on the page.

Start hanoi-server, and have the agent's host run this file. It reads HANOI_SERVER and HANOI_TOKEN.
"""

import os

import hanoi_referee
from mcp.server import MCPServer

ADDRESS = os.environ.get("HANOI_SERVER") or "127.0.0.1:50051"
PAGE = (ADDRESS if "://" in ADDRESS else f"http://{ADDRESS}").split(",")[0]
hanoi = hanoi_referee.connect(ADDRESS)
server = MCPServer("hanoi")


@server.tool()
def new_game(disks: int = 3) -> str:
    """Start a Tower of Hanoi: move every disk from peg A to peg C. Give the user its link."""
    game = hanoi.new_game(disks, label="An agent's game")
    return f"The game's id is {game.id}. Watch it at {PAGE}/s/{game.id}\n{game}"


@server.tool()
def move(game_id: str, from_peg: str, to_peg: str) -> str:
    """Move the top disk between two of the pegs A, B and C: never onto a smaller disk, and never
    straight back."""
    game = hanoi.game(game_id)
    try:
        game.move(from_peg, to_peg)
    except ValueError as refusal:
        return f"Refused: {refusal}.\n{game}"
    return f"Solved in {game.moves} moves." if game.solved else str(game)


if __name__ == "__main__":
    server.run()
