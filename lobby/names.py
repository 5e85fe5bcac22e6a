"""The friendly name that a new player starts with."""

import secrets

QUALITIES = """
    Amber Bold Brave Bright Brisk Calm Clever Copper Coral Cosy Daring Dapper Eager Gentle Golden Happy Hazel
    Honest Indigo Jade Jolly Keen Kind Lively Lucky Mellow Merry Misty Nimble Noble Patient Plucky Quick Quiet
    Rosy Silver Snowy Sunny Swift Velvet Wise Witty
"""
ANIMALS = """
    Badger Beaver Bison Crane Deer Dolphin Falcon Finch Fox Gecko Hare Hedgehog Heron Ibis Koala Lark Lemur
    Lynx Magpie Marten Moose Newt Otter Owl Panda Penguin Puffin Quail Rabbit Raven Robin Seal Sparrow Stoat
    Swan Tapir Tiger Turtle Walrus Wombat Wren Yak
"""


def friendly_name() -> str:
    return f"{secrets.choice(QUALITIES.split())} {secrets.choice(ANIMALS.split())}"
