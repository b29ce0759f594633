"""The report, as a real browser shows it."""

import html
import json
import re
import shutil
import subprocess

import pytest
from samples import MS, START, BagBuilder, walk

from gaze_active_sampling import GazeSampler, __version__
from gaze_active_sampling.media.recording import open_recording
from gaze_active_sampling.report.results import Run, writing_results

MARKUP = '<img src=x onerror=alert(1)> & "$title" 映像'

# The report allows no script, so a page around it does the looking.
PROBE = """<iframe src="report.html" style="width: 420px" onload="
  const page = this.contentDocument;
  document.body.textContent = JSON.stringify({
    title: page.title,
    text: page.body.innerText,
    images: [...page.images].map(image => [image.alt, image.naturalWidth]),
    fetched: this.contentWindow.performance.getEntriesByType('resource').map(entry => entry.name),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  })"></iframe>"""


@pytest.fixture(scope='module')
def page(tmp_path_factory):
    browser = next(filter(None, map(shutil.which, ('chromium', 'google-chrome'))), None)
    if not browser:
        pytest.skip('neither chromium nor google-chrome is installed')
    folder, sampler = tmp_path_factory.mktemp('report'), GazeSampler(seed=7)
    with BagBuilder(folder / 'bag') as bag:
        for number, frame in enumerate(walk(30)):
            bag.joints({'pan': 0.1, 'tilt': 0}, START + number * 100 * MS)
            bag.image(frame, START + number * 100 * MS)
    values = sampler.settings.values() | {'joint_names': ['<b>yaw', 'pitch']}
    run = Run(
        f'gaze run {MARKUP}', MARKUP, '/<i>topic', 'default', 7, 1, False, values, [], ['<u>note']
    )
    with writing_results(folder, run, video=False) as results:
        for number, frame in open_recording(bag.path).numbered():
            results.add(number, frame, [sampler.process(frame)])
    (folder / 'probe.html').write_text(PROBE)
    options = ['--headless', '--no-sandbox', '--disable-gpu', '--allow-file-access-from-files']
    options += ['--host-resolver-rules=MAP * ~NOTFOUND', f'--user-data-dir={folder / "profile"}']
    command = [browser, *options, '--dump-dom', (folder / 'probe.html').as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding='utf-8', check=True, timeout=300)
    return json.loads(html.unescape(re.search('<body>(.*)</body>', dom.stdout, re.DOTALL)[1]))


def test_every_figure_shows_with_nothing_fetched(page):
    names = [name for name, width in page['images'] if width > 100]
    assert len(names) == len(page['images']) == 13
    for figure in (
        'Scanpath',
        'heat map',
        'Surprise in',
        'Disorder',
        'Shift lengths',
        'Pan and tilt',
    ):
        assert any(figure in name for name in names)
    assert page['fetched'] == []


def test_names_stay_text(page):
    assert MARKUP in page['title']
    for text in f'gaze run {MARKUP}', '/<i>topic', '<u>note', '<b>yaw':
        assert text in page['text']


def test_it_says_what_reproduces_the_run(page):
    for text in 'seed 7', 'preset default', __version__, *GazeSampler().settings.values():
        assert text in page['text']


def test_it_fits_a_narrow_window(page):
    assert page['overflow'] == 0
