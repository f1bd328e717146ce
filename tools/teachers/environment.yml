name: seqtag-teachers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - click=8.5.0
  - jieba=0.42.1
  - numpy=2.4.6
  - pytorch-cpu=2.10.0
  - spacy=3.8.11
  - spacy-lookups-data=1.0.5
  - spacy-model-en_core_web_lg=3.8.0
  - spacy-model-zh_core_web_md=3.8.0
  - spacy-pkuseg=1.0.1
  - thinc=8.3.11
  - pip
  - pip:
      - transformers==5.27.1
