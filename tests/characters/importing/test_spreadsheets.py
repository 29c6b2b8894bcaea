import io
import zipfile

import pytest

from tests.characters.importing.samples import IN_ROSTER, ROSTER, given, reading, refused, warnings, workbook

ROWS = [line.split(",") for line in ROSTER.splitlines()]
SAVED = {
    "semicolons": ROSTER.replace(",", ";"),
    "tabs": ROSTER.replace(",", "\t"),
    "a separator line": "sep=;\n" + ROSTER.replace(",", ";"),
    "windows line ends": ROSTER.replace("\n", "\r\n"),
    "mac line ends": ROSTER.replace("\n", "\r"),
    "stray spaces": ROSTER.replace(",", " ,\xa0 "),
    "padded quotes": "\n".join(" , ".join(f'"{cell}"' for cell in row) for row in ROWS),
    "capitals": ROSTER.replace("name,strength", "NAME,Strength (STR)").replace("light", "LIGHT"),
    "a title": "Our party, spring\n,,,,\n\n" + ROSTER,
    "empty rows": ROSTER.replace("\n", "\n,,,,\n\n"),
    "empty columns": "\n".join(f",{line},," for line in ROSTER.splitlines()),
    "a footnote": ROSTER + "\nSaved on Friday,,,,\n",
    "a total": ROSTER + "Total,1350,1050,4200,\n",
    "a second header": ROSTER.replace("Győző,300,650,2400,", "name,hp,luck,strength\nGyőző,2400,650,300"),
    "polish": ROSTER.replace("name,strength,luck,hp,mount", "Imię,Siła,Szczęście,PŻ,Wierzchowiec").replace(
        "light", "lekki"
    ),
    "a markdown table": "\n".join(f"| {' | '.join(row)} |" for row in (ROWS[0], ["---"] * 5, *ROWS[1:])),
    "a bbcode table": "".join(f"[tr][td]{'[/td][td]'.join(row)}[/td][/tr]\n" for row in ROWS),
    "on its side": "\n".join(",".join(column) for column in zip(*ROWS, strict=True)),
    "a workbook": workbook(Notes=[["Bring dice"]], Party=[["Our party"], [], *ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(way):
    assert given(SAVED[way]) == IN_ROSTER


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "iso-8859-2", "cp852"]
)
def test_accents_survive_each_encoding(encoding):
    assert given(ROSTER.encode(encoding)) == IN_ROSTER


def test_a_guessed_encoding_is_pointed_out():
    assert "windows-1250" in warnings(ROSTER.encode("cp1250"))[0]


@pytest.mark.parametrize(
    "number", ["1 050", "1\xa0050", "1\u202f050", "1050,00", "1050.0", "+1050", "1,050.00"]
)
def test_numbers_as_people_write_them(number):
    text = f"name;strength\nAda;{number}"
    assert (given(text), warnings(text)) == ({"Ada": {"strength": 1050}}, [])


@pytest.mark.parametrize("number", ["1.050", "1,050", "1.05E+03"])
def test_a_number_that_is_less_than_certain_is_read_with_a_warning(number):
    assert warnings(f"name;hp\nAda;{number}") == [f'Row 2, column B (hp): "{number}" is read as: 1050.']


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("name;hp\nAda;2.000", 'Row 2, column B (hp): "2.000" could be 2 or 2000.'),
        ("name;hp\n\nAda;12,5", 'Row 3, column B (hp): "12,5" is not a whole number.'),
        ("name;hp\nAda;10 50", "is not a whole number"),
        (workbook(A=[["name", "hp"], ["Ada", 1.125]]), '"1.1250" is not a whole number'),
        (workbook(A=[["name", "hp"], ["Ada", "=1+1"]]), "The formula in B2 has no result"),
        ("name,mount\nAda,medium", 'Row 2, column B (mount): "medium" is not understood'),
        ("name,shield\nAda,maybe", "Write one of: yes, no."),
        ("name,hp\nAda,1,050", "Row 2, column C: This row has more cells"),
        ('name,hp\n"Ada,1\nBor,2', "Row 2: a quotation mark"),
        ("name,hp,PŻ\nAda,1,2", "Row 2, column C (PŻ): This is given twice"),
        ("name,hp\nAda,1\nAda,2", 'Row 3, column A (name): The name "Ada" is used twice. See also: Row 2.'),
        ("name,hp\n,1", "Row 2, column A (name): This is required."),
        ("who,hp,luck,speed\nAda,1,2,3", "no column for the name"),
        ("name,hp\n", "No sheet was found"),
        (b"", "No sheet was found"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\1", "Save it as XLSX"),
        (workbook(A=ROWS)[:-40], "damaged"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "file",
)
def test_what_cannot_be_read_is_refused_with_its_place(source, reason):
    assert reason in refused(source)


def test_every_fault_is_named_at_once():
    assert len(refused("name,hp,luck\nAda,x,y\nBor,z,1").splitlines()) == 3


def test_what_is_left_out_is_said():
    assert warnings("Party\nname,hp,hair\nAda,1,red\nBor,2,grey") == [
        'Row 1: Ignored: "Party".',
        "Row 2, column C (hair): This column is ignored.",
    ]


def test_names_that_differ_by_an_accent_are_two_people():
    assert list(given("name\nŁucja\nLucja")) == ["Łucja", "Lucja"]


def test_a_mount_may_have_a_column_for_each_field():
    mount = {"name": "Ash", "type": "heavy", "armour": "light"}
    text = "name,mount_name,typ wierzchowca,mount.armour,armour\nAda,Ash,ciężki,light,heavy"
    assert given(text) == {"Ada": {"mount": mount, "armour": "heavy"}}


def test_5000_rows_are_the_most():
    rows = [f"N{number},1" for number in range(5001)]
    assert len(reading("\n".join(["name,hp", *rows[1:]])).entries) == 5000
    assert "more than 5000 rows" in refused("\n".join(["name,hp", *rows]))


def test_endless_lists_are_refused():
    rows = "".join(f'N{number},"{"1," * 30_000}"\n' for number in range(20))
    assert "more than 250000 values" in refused(f"name,wounds\n{rows}", "segments")


def test_size_is_measured_after_unpacking():
    file = io.BytesIO(workbook(A=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/picture", b" " * 6_000_000)
    assert len(file.getvalue()) < 50_000
    assert "larger than 5 MB" in refused(file.getvalue())
    assert "larger than 5 MB" in refused(ROSTER + "ő" * 3_000_000)
