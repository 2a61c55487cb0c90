"""Spares Python from growing its stack in small steps, which is a fifth of a test's time.

Since 3.11 it takes 16 KB from the system when a call does not fit, and gives that back on return.
A request's deep calls cross such an edge hundreds of times. A function that claims a large frame
gets one large piece, and everything that it calls fits in the rest.
"""

# Just over a power of two, so that nearly half of the piece is left.
SLOTS = 70_000


def give_room(*functions):
    for function in functions:
        function.__code__ = function.__code__.replace(co_stacksize=SLOTS)
