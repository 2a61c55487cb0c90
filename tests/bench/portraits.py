"""The costliest pictures that are taken, uploaded while a table rolls."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import psutil
from PIL import Image

from characters.pictures import MOST_BYTES
from tests.bench.play import seat_table
from tests.bench.timing import milliseconds, report, report_ratio
from tests.pictures import saved

SIDEWAYS = Image.Exif()
SIDEWAYS[0x0112] = 6
PICTURES = {
    "a 50-megapixel JPEG": ("RGB", (8192, 6144), "JPEG", {}),
    "a progressive one of 40": ("RGB", (7296, 5472), "JPEG", {"progressive": True}),
    "a transparent PNG of 17": ("RGBA", (4096, 4096), "PNG", {}),
    "a transparent GIF of 17": ("P", (4096, 4096), "GIF", {"transparency": 0}),
    "a WebP of 6": ("RGBA", (2448, 2448), "WEBP", {}),
    "an AVIF of 6": ("RGBA", (2448, 2448), "AVIF", {"subsampling": "4:4:4", "speed": 10}),
}


def uploads(server):
    _, [tab] = seat_table(server, 1)
    player = tab.visitor
    for name, (mode, size, kind, options) in PICTURES.items():
        # A new process for each, since one keeps memory that it has freed, and uses it again.
        server.stop()
        tab.connection.close()
        process = psutil.Process(server.start().process.pid)
        usual = median(milliseconds(tab.roll) for _ in range(30))
        start = process.memory_info().rss
        image = Image.linear_gradient("L").resize(size).convert(mode)
        upload = saved(image, kind, exif=SIDEWAYS, **options).ljust(MOST_BYTES, b"\0")
        headers = {"Authorization": f"Bearer {player.token}"}
        rolls, memory = [], []
        with ThreadPoolExecutor(2) as pool:
            job = pool.submit(
                player.http.put, f"/api/v1{tab.path}portrait", content=upload, headers=headers
            )

            def watch(job=job, memory=memory, process=process):
                while not job.done():
                    memory.append(process.memory_info().rss)
                    time.sleep(0.002)

            pool.submit(watch)
            while not job.done():
                rolls.append(milliseconds(tab.roll))
        job.result().raise_for_status()
        report(f"Uploading {name}: growth in memory", (max(memory) - start) / 1e6, 200, " MB")
        report_ratio("The slowest roll meanwhile", max(rolls), usual, 20)
