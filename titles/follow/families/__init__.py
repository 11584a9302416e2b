"""What a family of titles changes in silence, where that cannot be data."""

from titles.follow.families.africa import Africa
from titles.follow.families.anglia import Anglia
from titles.follow.families.australia import Australia
from titles.follow.families.bohemia import Bohemia
from titles.follow.families.britain import Britain
from titles.follow.families.canada1822 import Canada1822
from titles.follow.families.canada1856 import Canada1856
from titles.follow.families.chesapeake import Chesapeake
from titles.follow.families.china import China
from titles.follow.families.espana import Espana
from titles.follow.families.europe import Europe
from titles.follow.families.family1817 import Family1817
from titles.follow.families.family1822 import Family1822
from titles.follow.families.family1846 import Family1846
from titles.follow.families.family1867 import Family1867
from titles.follow.families.florida import Florida
from titles.follow.families.frisco1870 import Frisco1870
from titles.follow.families.iberia import Iberia
from titles.follow.families.ireland import Ireland
from titles.follow.families.mesabi1850 import Mesabi1850
from titles.follow.families.mexico import Mexico
from titles.follow.families.mississippi import Mississippi
from titles.follow.families.montana import Montana
from titles.follow.families.nebraska import Nebraska
from titles.follow.families.new_england import NewEngland
from titles.follow.families.new_york import NewYork
from titles.follow.families.northwest import Northwest
from titles.follow.families.prairie1882 import Prairie1882
from titles.follow.families.sicily import Sicily
from titles.follow.families.stockholm import Stockholm
from titles.follow.families.texas import Texas
from titles.follow.families.tokaido import Tokaido
from titles.follow.families.usa import Usa
from titles.follow.families.virginia import Virginia
from titles.follow.families.wight import Wight
from titles.follow.hooks import Family

FAMILIES: dict[str, type[Family]] = {
    "1817": Family1817,
    "1822": Family1822,
    "1822CA": Canada1822,
    "1822Africa": Africa,
    "1822PNW": Northwest,
    "1846": Family1846,
    "1848": Australia,
    "1849": Sicily,
    "1850": Mesabi1850,
    "1856": Canada1856,
    "1858": Iberia,
    "1860": Wight,
    "1862": Anglia,
    "1867": Family1867,
    "1870": Frisco1870,
    "1877Stockholm": Stockholm,
    "1880": China,
    "1882": Prairie1882,
    "18Chesapeake": Chesapeake,
    "18CZ": Bohemia,
    "18ESP": Espana,
    "18EU": Europe,
    "18FL": Florida,
    "18GB": Britain,
    "18Ireland": Ireland,
    "18MEX": Mexico,
    "18MS": Mississippi,
    "18MT": Montana,
    "18Neb": Nebraska,
    "18NewEngland": NewEngland,
    "18NY": NewYork,
    "18Texas": Texas,
    "18Tokaido": Tokaido,
    "18VA": Virginia,
    "18USA": Usa,
}
