from console.imports.loading.command import ImportCommand
from console.imports.loading.tickets import import_tickets
from console.imports.tickets import TicketFile


class Command(ImportCommand):
    help = "Imports tickets from a CSV file or a workbook. A bad file imports nothing."
    file_type = TicketFile
    load = staticmethod(import_tickets)
