name: Mayan Blocks
uuid: UUID
source: After "Mayan", a task of China's National Olympiad in Informatics in Provinces (NOIP) 2011
