name: Five Turns
uuid: UUID
source: After "Magic Cube", problem 2477 of the Zhejiang University Online Judge
validation: custom
