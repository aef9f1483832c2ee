"""Plays agents in worlds, quickly. No reader of an algorithm needs anything in this folder."""
