"""Opens files in the real LibreOffice Calc and saves them again, as someone with a given language would."""

import os
import shutil
import subprocess

import pytest

# Each language's locale, its number in a filter's options, and the mark at which its spreadsheets part cells.
LOCALES = {"en": ("en-US", 1033, ","), "hu": ("hu-HU", 1038, ";"), "pl": ("pl-PL", 1045, ";")}
PROFILE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{locale}</value></prop>
</item></oor:items>"""


def saved_again(files, language, format, folder):
    """`files` has each file's name and bytes, all CSV or all XLSX. One start of LibreOffice does them all."""
    soffice = shutil.which("soffice")
    if soffice is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("This test needs LibreOffice Calc, and soffice is not on the PATH.")
    locale, number, delimiter = LOCALES[language]
    settings = folder / "profile/user/registrymodifications.xcu"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(PROFILE.format(locale=locale))
    for name, content in files.items():
        (folder / name).write_bytes(content)
    csv_filter = f"Text - txt - csv (StarCalc):{ord(delimiter)},34,76,1,,{number}"  # 76 is UTF-8
    command = [soffice, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    if all(name.endswith(".csv") for name in files):
        command.append(f"--infilter={csv_filter}")
    command += ["--convert-to", f"csv:{csv_filter}" if format == "csv" else format, "--outdir", "saved"]
    subprocess.run([*command, *files], cwd=folder, check=True, capture_output=True, timeout=300)
    return {name: (folder / "saved" / name).with_suffix(f".{format}").read_bytes() for name in files}
