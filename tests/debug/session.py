"""Runs gdb sessions, and checks what each command prints."""

import re
from pathlib import Path

from workspace import BUILD, Workspace

HERE = Path(__file__).resolve().parent
CUDA_GDB = BUILD / "bin/cuda-gdb"

# A command, and what it must print, in order. In these texts `...` stands for anything.
Step = tuple[str, ...]
# Ends a step whose command must print nothing else.
EXACTLY = "exactly"


def line(word: str, source: str = "kernels.cu") -> int:
    """The number of the line whose comment is that word."""
    texts = (HERE / source).read_text().splitlines()
    [number] = [number for number, text in enumerate(texts, 1) if text.endswith(f"// {word}")]
    return number


def pattern(texts: tuple[str, ...]) -> re.Pattern[str]:
    """Any run of spaces matches any other."""
    pieces = [piece for text in texts for piece in text.split("...")]
    return re.compile(".*?".join(r"\s+".join(map(re.escape, piece.split())) for piece in pieces), re.DOTALL)


class Session(Workspace):
    def converse(self, target: list[str | Path], *steps: Step) -> list[str]:
        """Returns what each command has printed, errors and the program's output included."""
        marker = "@@ next step"
        commands = [word for step in steps for word in ("-ex", f"echo {marker}\\n", "-ex", step[0])]
        done = self.attempt("sh", "-c", 'exec "$@" 2>&1', "sh", *target[:1], *self.verb(target[0]), "-nx",
                            "-batch", *commands, *target[1:])
        self.assertNotIn("Python Exception", done.stdout)
        replies = done.stdout.split(marker + "\n")
        self.assertEqual(len(replies), len(steps) + 1, done.stdout)
        self.greeting = replies.pop(0)
        for number, (step, reply) in enumerate(zip(steps, replies, strict=True)):
            is_exact = step[-1] == EXACTLY
            if not (reply == step[1] if is_exact else pattern(step[1:]).search(reply)):
                story = "".join(f"(gdb) {each[0]}\n{text}" for each, text in zip(steps[:number + 1], replies,
                                                                                 strict=False))
                self.fail(f"{story}\nThe last command should have printed {step[1:]}")
        return replies

    @staticmethod
    def verb(command: str | Path) -> list[str]:
        return ["debug"] if Path(command).name == "cuweft" else []
