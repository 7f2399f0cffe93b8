from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

from ontoextract.domain.folders import locate
from ontoextract.workers.cluster.domain_bundle import bundle_domain


def test_threads_that_unpack_at_once_share_one_folder():
    bundle, barrier = bundle_domain(locate("cars")), Barrier(8)

    def unpack(_):
        barrier.wait()
        return bundle.unpack()

    with ThreadPoolExecutor(8) as threads:
        (folder,) = set(threads.map(unpack, range(8)))
    assert (Path(folder) / "ontologies/cars.ttl").is_file()
