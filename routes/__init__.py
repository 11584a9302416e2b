"""Trains and route rules as data, the referee, and the two exact engines. Knows no title."""
