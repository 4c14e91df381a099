"""Records to events: JSON, ids, labels and times, and the reason for every record not used."""
