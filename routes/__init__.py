"""This package holds trains and route rules, the referee, and two exact engines. It knows no title."""
