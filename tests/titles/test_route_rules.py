"""Each title's own rules of revenue, on lines of stops whose best total is worked out by hand."""

import pytest

import bestrun
from tests.support.lines import on_lines

TOWNS = "30* t10 20 t10 40"

# A title, its lines, the phase, the trains, any other keys, and the best total.
CASES = {
    "a port pays for each own city": ("1836Jr30", "40* 30 20* G1=O20", "3", "4", {}, 90 + 2 * 20),
    "a port needs three stops": ("1836Jr30", "10 20* G1=O30", "5", "2", {}, 30),
    "Hudson Bay": ("1882", "B12=O40 20* I1=O30", "3", "3", {}, 190),
    "CN runs from neutral tokens": (
        "1882",
        "D4=20 30",
        "2",
        "2",
        {"company": "CN", "tokens": [("D4", None)]},
        50,
    ),
    "others do not": ("1882", "D4=20 30", "2", "2", {"company": "GT", "tokens": [("D4", None)]}, 0),
    "home and destination": ("1888", "C9=30* 10 B6=20", "3", "3", {"company": "JZR"}, 100),
    "the mine": ("1888", "C5=t0 30* 20", "2", "2", {}, 70),
    "half as much again, rounded down": ("1850Jr", "50* 40 A5=O0", "3", "3", {}, 130),
    "no port on two stops": ("1850Jr", "50* A5=O0", "3", "3", {}, 0),
    "plus trains": ("18Neb", "t10 30* t10 20 t10 40", "2", "2+2", {}, 70),
    "the best five of seven": ("18Neb", "10* 20 t10 30 t10 40 50 60", "5", "5/7", {}, 150),
    "towns never pay a 4D": ("18Neb", "30* t10 20", "4D", "4D", {}, 100),
    "east to west": ("18Neb", "A5=O30 50* L12=O40", "5", "5/7", {}, 170),
    "one stop in Chicago": ("18Neb", "L4=O50 20* L6=O40", "5", "5/7", {}, 70),
    "open cattle": ("18Neb", "H10=20* 30", "2", "2+2", {"company": "UP", "markers": ["H10 cattle UP"]}, 70),
    "another's open cattle": (
        "18Neb",
        "H10=20* 30",
        "2",
        "2+2",
        {"company": "MP", "markers": ["H10 cattle UP"]},
        60,
    ),
    "another's closed cattle": (
        "18Neb",
        "H10=20* 30",
        "2",
        "2+2",
        {"company": "MP", "markers": ["H10 closed-cattle UP"]},
        50,
    ),
    "a 4D doubles no town": ("18AL", TOWNS, "4D", "4D", {}, 200),
    "coal": ("18AL", "G4=30* 20", "2", "2", {"company": "ABC", "markers": ["G4 coal ABC"]}, 60),
    "a named train, once": ("18AL", "G4=30* G8=20 / G4 G8", "2", "2 2", {"flags": "named_trains"}, 120),
    "the other named train": ("18AL", "A4=30* Q2=20", "2", "2", {"flags": "named_trains"}, 90),
    "any number of towns": ("18GA", TOWNS, "3", "3", {}, 110),
    "the Civil War idles a train": ("18TN", "F11=30* 20 / F11 40", "3", "2 2", {"flags": "civil_war"}, 70),
    "or the only one": ("18TN", "30* 20", "3", "2", {"flags": "civil_war"}, 0),
    "two kinds of train share track": ("18LosAngeles2", "30* 20", "II", "4 3/5", {}, 100),
    "one kind does not": ("18LosAngeles2", "30* 20", "II", "4 2", {}, 50),
    "red to red": ("18LosAngeles2", "B1=O10 30* F15=O10", "II", "4", {}, 100),
    "north to south": ("18LosAngeles", "A10=O10 30* F7=O10", "II", "4", {}, 50 + 30 + 50),
    "north-west to south": ("18LosAngeles", "A2=O10 30* F7=O10", "II", "4", {}, 50 + 20 + 50),
    "west to north-east": ("18LosAngeles", "B1=O10 30* A14=O10", "II", "4", {}, 50 + 30 + 20),
    "a port with 8-trains": ("1836Jr56", "40* 30 20* G1=O30", "8", "8", {}, 90 + 2 * 30),
    "the Steamship": (
        "18LosAngeles2",
        "C2=10 30*",
        "II",
        "2",
        {"company": "LA", "markers": ["C2 LAS LA"]},
        80,
    ),
    "the Dump": ("18LosAngeles2", "30* B5=40", "II", "2", {"tokens": [("B5", "Dump")]}, 50),
    "the Dump at the port": ("18LosAngeles2", "30* F9=40", "II", "2", {"tokens": [("F9", "Dump")]}, 60),
    "E trains run as one": ("18NewEngland", "10* 20 30 40 50 60", "8", "5E 8E", {}, 300),
    "towns fill spare places": ("18NewEngland", "30* t10 t20 t30 40 50", "5", "5E", {}, 170),
    "the tunnel and the bridge": ("1856", "B13=O30 20* P17=O30", "3", "3", {"flags": "tunnel bridge"}, 100),
    "values fall in black": ("1856", "20* Oyellow_30|brown_50|black_40", "D", "D", {}, 60),
    "a destination at the end": (
        "1870",
        "20* J5=30 10",
        "2",
        "3",
        {"company": "MP", "flags": "destination"},
        80,
    ),
    "a connection run": (
        "1870",
        "40 C18=20* J5=30 50",
        "3",
        "4",
        {"company": "MP", "flags": "connection_run"},
        50,
    ),
    "an open port": ("1870", "20* M14=30", "1", "2", {"company": "TP", "markers": ["M14 port MP"]}, 60),
    "a closed port": (
        "1870",
        "20* M14=30",
        "1",
        "2",
        {"company": "TP", "markers": ["M14 closed-port MP"]},
        50,
    ),
    "New Orleans is not doubled": ("18MS", "20* I1=30", "D", "2D", {"flags": "new_orleans"}, 110),
    "a plus train": ("18MS", TOWNS, "3", "3+", {}, 110),
    "Mexico's 4D": ("18MEX", TOWNS, "4D", "4D", {}, 200),
    "hex trains": ("1849", "10* 20 30 40 50 60", "4H", "4H", {}, 150),
    "narrow track costs two": ("1849", "10* ~20 ~30 ~40", "4H", "4H", {}, 60),
    "broad track costs an R6H two": ("1849", "10* 20 30 40 50", "16H", "R6H", {}, 100),
    "a Sicilian port needs three stops": ("1849", "M9=10* N8=O20", "16H", "16H", {}, 0),
    "the marked port": (
        "1849",
        "20 M9=10* N8=O20",
        "16H",
        "16H",
        {"company": "SFA", "markers": ["N8 CNM SFA"]},
        70,
    ),
    "the electric train": ("1849", "C5=30* 20 ~40", "12H", "E", {"options": "electric_dreams"}, 80),
    "narrow-gauge feeders": ("18Ireland", "G13=20* 30 / G13 ~t10 ~t10", "4", "4H", {}, 70),
    "the Shannon": ("18Ireland", "F10=20* 30 / D16=40", "4", "4H", {"privates": "RSSC"}, 90),
    "a local alone": ("1822", "30* 40", "1", "L", {}, 30),
    "a local takes a town and no off-board": ("1822", "O50 30* t10", "1", "L", {}, 40),
    "locals share no city": ("1822", "t10 30* t10", "2", "L LP", {}, 40),
    "a Pullman joins one train": ("1822", "t10 t10 30* 20 t10", "5", "2P P+", {}, 80),
    "an E is paid for tokens, on track of its own": ("1822", "30* 50 40* 60", "7", "E 2P", {}, 140 + 100),
    "a destination, once": (
        "1822",
        "J29=30* L19=20* / J29 L19",
        "3",
        "3 3",
        {"company": "MR", "flags": "destination"},
        120,
    ),
    "two mail contracts": (
        "1822",
        "J29=30* 10 / J29 50 / J29 30",
        "3",
        "3 3 3",
        {"privates": "P6 P7"},
        180 + 40 + 30,
    ),
    "the Channel needs a third stop": ("1822", "P43=0* Q44=O100", "5", "5", {}, 0),
    "the Channel and France": ("1822", "20* P43=0 Q44=O100", "5", "5", {}, 120),
    "an E ends in France": ("1822", "20* P43=0* Q44=O100", "7", "E", {}, 240),
    "but not without a token in the Channel": ("1822", "10* 20* P43=0 Q44=O100", "7", "E", {}, 60),
    "a 3/2P is halved, and its mail is not": (
        "1822MX",
        "30* 20 40",
        "5",
        "3/2P",
        {"privates": "P14"},
        50 + 35,
    ),
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_a_rule(name, engine):
    title, lines, phase, trains, keys, total = CASES[name]
    position = on_lines(title, lines, phase, trains, **keys)
    result = bestrun.solve(position, engine=engine)
    assert (result.total, result.optimal) == (total, True)
    assert bestrun.check(position, result.to_dict()).total == total
    assert str(total) in str(result)
