from benchmarks.generate import generate


def test_a_generated_history_is_read_whole(home, amnesia):
    prompts = generate(home, megabytes=4, sessions=40)
    done = amnesia.json("ingest")
    assert (done["problems"], done["unknown_records"]) == ([], {})
    report = amnesia.report()
    assert (report["sessions"], report["prompts"], len(report["clients"])) == (40, prompts, 3)
