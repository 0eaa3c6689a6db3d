from console.imports.agents import AgentFile
from console.imports.loading.agents import import_agents
from console.imports.loading.command import ImportCommand


class Command(ImportCommand):
    help = "Imports agents from a CSV file or a workbook. A bad file imports nothing."
    file_type = AgentFile
    load = staticmethod(import_agents)
