- when: aged eight
  text: |-
    Dad took me down to the ferry's engine room and told me to shut my eyes.
    Dad: One of these is unhappy. Which?
    I pointed, and I was right. I have never been so proud of anything since.
  emotions: {joy: 9, acceptance: 8, surprise: 5}
- when: at twenty-four, in the city
  text: >-
    A producer put his own name on a series that I had spent a winter recording. I said nothing for a
    week, then said all of it at once in a lift, and resigned on the ground floor.
  emotions: {anger: 8, disgust: 6, sadness: 4}
- when: six years ago
  text: >-
    I went to the rescue kennels to record barking. One greyhound made no sound at all and leaned on my
    leg for the whole hour. The recording was useless, and he came home on the bus.
  emotions: {joy: 8, surprise: 6, acceptance: 7}
- when: the winter Dad died
  text: >-
    I went through every tape looking for his voice, and found eleven seconds of him asking whether the
    thing was on. Odile sat on the floor with me while I played it, and never said a wise word.
  emotions: {sadness: 9, acceptance: 5}
- when: the first night of the radio show
  text: >-
    I was so nervous that I talked for nine minutes with the microphone off. A trawlerman rang in to say
    that it was the most restful programme he had ever heard. He still listens.
  emotions: {fear: 7, anticipation: 7, joy: 5, surprise: 5}
