"""The manual is true: its reference is current, and what it links to and names exists."""

import re
import unittest

from generated import REFERENCE, reference
from project import LIBRARIES, PAGES, ROOT, headers


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text())


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def elements():
    return set(re.findall(r"(?m)^## (\w+)", REFERENCE.read_text()))


class Text(unittest.TestCase):
    def test_the_reference_is_current(self):
        self.assertEqual(REFERENCE.read_text(), reference(), "run ./dev generate")

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_leads_to_every_page(self):
        linked = re.findall(r"\]\(docs/([\w-]+\.md)", PAGES[0].read_text())
        self.assertEqual(set(linked), {page.name for page in PAGES[1:]})

    def test_every_element_is_in_the_gallery_and_the_table_of_names(self):
        for name in "gallery.md", "names.md":
            named = set(re.findall(r"\bcl\w+", (ROOT / "docs" / name).read_text()))
            self.assertEqual(elements() - named, set(), name)

    def test_the_calls_that_pages_name_exist(self):
        declared = "".join(text for library in LIBRARIES for text in headers(library).values())
        # What clprogram gives to a user's kernel is in no header.
        known = set(re.findall(r"\w+", declared)) | {"climg_frame", "climg_read", "climg_sample"}
        for page in PAGES:
            if page.name != "architecture.md":
                named = set(re.findall(r"\b(?:gst_)?climg_\w+|\bClimg\w+", page.read_text().replace("gst-climg_", "")))
                self.assertEqual(named - known, set(), page.name)


if __name__ == "__main__":
    unittest.main()
